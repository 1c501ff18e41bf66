use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};

use super::project;

/// A running `watch`, with both its streams.
struct Watch {
    child: Child,
    lines: Receiver<String>,
}

impl Watch {
    fn start(mut command: Command) -> Self {
        let ((reader, writer), (sender, lines)) = (std::io::pipe().unwrap(), channel());
        let child =
            command.stdout(writer.try_clone().unwrap()).stderr(writer).process_group(0).spawn().unwrap();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().try_for_each(|line| sender.send(line.unwrap()))
        });
        Self { child, lines }
    }

    #[track_caller]
    fn says(&self, piece: &str) {
        while !self.lines.recv_timeout(Duration::from_secs(600)).unwrap().contains(piece) {}
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        kill_process_group(Pid::from_child(&self.child), Signal::KILL).unwrap();
        self.child.wait().unwrap();
    }
}

#[test]
fn check_is_repeated_for_a_new_file_a_broken_manifest_and_a_removal() {
    let folder = project("", &[("src/a.php", "<?php echo 1;")]);
    let watch = Watch::start(folder.tool("watch check"));
    watch.says("`check` succeeded");
    folder.write("src/b.php", "<?php strlne('a');");
    watch.says("Changed src/b.php");
    watch.says("unknown function `strlne`");
    watch.says("`check` failed");
    let manifest = folder.read("php-aot.toml");
    folder.write("php-aot.toml", "[broken");
    watch.says("php-aot.toml:1");
    folder.remove("src/b.php");
    folder.write("php-aot.toml", &manifest);
    watch.says("`check` succeeded");
}

#[test]
fn a_running_program_is_stopped_and_started_again_with_its_arguments() {
    let program = |word: &str| format!("<?php echo '{word} ', $argv[1], \"\\n\"; sleep(3600);");
    let folder = project("", &[("src/main.php", &program("first"))]);
    let watch = Watch::start(folder.tool("watch run -- -q"));
    watch.says("first -q");
    folder.write("src/main.php", &program("second"));
    watch.says("second -q");
}
