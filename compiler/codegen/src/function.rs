//! One C++ function: its declarations, its blocks and its way out.

use php_aot_ir::{Block, Cfg, Function, Ownership, Table, Terminator, Value};
use php_aot_semantic::Type;
use php_aot_semantic::outline::{BodyId, BodyKind};

use crate::cleanup::Cleanups;
use crate::generators::Suspensions;
use crate::literals::Literals;
use crate::locals::{Locals, indented};
use crate::shortcuts::Shortcuts;
use crate::text::quoted;
use crate::unit::function_name;
use crate::variables::Slots;
use crate::{File, parts};

const SCRATCH: &str = "Value result, boxed;";

pub struct Emitted {
    pub definition: String,
    /// The fields of its `NativeFunction`.
    pub descriptor: String,
    /// The number of each block's first cache.
    pub first_sites: Table<Block, usize>,
}

pub struct Emitter<'a> {
    pub file: &'a File<'a>,
    pub body: BodyId,
    pub function: &'a Function,
    pub literals: &'a mut Literals,
    pub shortcuts: &'a Shortcuts,
    pub cfg: Cfg,
    pub ownership: Ownership,
    pub slots: Slots,
    pub cleanups: Cleanups,
    pub suspensions: Suspensions,
    pub locals: Locals,
    pub site_count: usize,
    /// How many argument slots the largest call needs.
    pub call_slots: Option<usize>,
    /// The current block and instruction, and what is owned at that point.
    pub block: Block,
    pub index: usize,
    pub owned: Vec<Value>,
    /// The line that the frame is known to name, here and where each block ends.
    frame_line: Option<u32>,
    frame_line_after: Table<Block, Option<u32>>,
    source_line: u32,
    code: String,
}

impl<'a> Emitter<'a> {
    pub fn new(
        file: &'a File,
        body: BodyId,
        function: &'a Function,
        literals: &'a mut Literals,
        shortcuts: &'a Shortcuts,
    ) -> Self {
        let cfg = Cfg::of(function);
        Self {
            file,
            body,
            function,
            literals,
            shortcuts,
            ownership: Ownership::of(function, &cfg),
            slots: Slots::of(function, &cfg),
            cleanups: Cleanups::default(),
            suspensions: Suspensions::of(function, &cfg),
            cfg,
            locals: Locals::default(),
            site_count: 0,
            call_slots: None,
            block: Function::ENTRY,
            index: 0,
            owned: Vec::new(),
            frame_line: None,
            frame_line_after: function.blocks.parallel(None),
            source_line: 0,
            code: String::new(),
        }
    }

    pub fn emit(mut self) -> Emitted {
        let order = self.cfg.order.clone();
        let mut first_sites = self.function.blocks.parallel(0);
        for (position, &block) in order.iter().enumerate() {
            first_sites[block] = self.site_count;
            self.emit_block(block, order.get(position + 1).copied());
        }
        self.emit_cleanups();
        self.emit_exit();

        let (name, sites) = (function_name(self.file, self.body), self.sites_name());
        let mut declarations: Vec<_> = self.slot_declarations().collect();
        declarations.extend(self.call_slots.map(|count| format!("CallSpace<{count}> call;")));
        let mut definition = String::new();
        if self.function.has_fixed_scope {
            definition = format!("\nstatic Site {sites}[{}];", self.site_count.max(1));
            declarations.push(format!("Site* sites = {sites};"));
        } else if self.site_count > 0 {
            declarations.push("Site* sites = scoped_sites(frame);".into());
        }
        self.code.insert_str(0, &self.suspensions.dispatch());
        if parts::is_needed(&self.code) {
            declarations.push(SCRATCH.into());
            definition +=
                &(self.origin() + &parts::definition(&name, &declarations, &self.locals, &self.code));
        } else {
            definition += &self.definition(&format!("static Value {name}(Frame* frame)"), declarations);
        }
        Emitted { definition, descriptor: self.descriptor(&name), first_sites }
    }

    /// The function around the code so far.
    pub fn definition(&self, signature: &str, mut declarations: Vec<String>) -> String {
        declarations.push(SCRATCH.into());
        declarations.extend(self.locals.declarations());
        format!("{}{signature} {{\n{}{}}}\n", self.origin(), indented(&declarations), self.code)
    }

    fn origin(&self) -> String {
        let syntax = self.file.outline.bodies[self.body].function;
        let line = syntax.map_or(1, |it| self.file.lines.line(it.keyword.start));
        format!("\n#line {line} {}\n", quoted(self.file.path.as_bytes()))
    }

    pub fn sites_name(&self) -> String {
        format!("sites{}", self.body)
    }

    fn emit_block(&mut self, block: Block, next: Option<Block>) {
        let data = &self.function.blocks[block];
        self.block = block;
        self.owned = self.ownership.at_entry[block].clone();
        let mut lines = self.cfg.predecessors[block].iter().map(|&from| self.frame_line_after[from]);
        self.frame_line = lines.next().flatten().filter(|&first| lines.all(|line| line == Some(first)));
        if block != Function::ENTRY {
            self.label(&block.to_string());
        }
        data.parameters.iter().for_each(|&parameter| self.declare(parameter));
        for (index, instruction) in data.instructions.iter().enumerate() {
            self.index = index;
            Ownership::before(instruction, &mut self.owned);
            self.source_line_is(instruction.line);
            self.instruction(instruction);
            Ownership::after(self.function, instruction, &mut self.owned);
        }
        self.index = data.instructions.len();
        self.terminator(&data.terminator, next);
        self.frame_line_after[block] = self.frame_line;
    }

    fn emit_exit(&mut self) {
        self.cold_label("unwind");
        self.statement("result = thrown;");
        if self.function.is_generator {
            self.label("leave");
            return self.statement("return finish_generator(frame, result);");
        }
        let is_file = self.file.outline.bodies[self.body].kind == BodyKind::File;
        // Arguments that were not received yet can be of any type.
        if !is_file && self.function.parameter_count > 0 {
            self.statement("abandon(frame);");
        }
        self.label("leave");
        if self.may_return(Type::DESTRUCTIBLE) {
            self.statement("result = unless_unwanted(frame, result);");
        }
        self.statement("unlink(frame);");
        let may_throw = self.drop_variables(is_file);
        self.statement(if may_throw { "return unless_thrown(result);" } else { "return result;" });
    }

    fn may_return(&self, ty: Type) -> bool {
        let mut exits = self.cfg.order.iter().map(|&block| &self.function.blocks[block].terminator);
        exits.any(|exit| matches!(*exit, Terminator::Return(value) if self.function.ty(value).may_be(ty)))
    }

    fn descriptor(&mut self, name: &str) -> String {
        let mut fields = vec![format!(".entry = {name}")];
        if let Some(names) = self.frame_variable_names() {
            fields.push(format!(".variables = &{}", self.literals.array(&names)));
        }
        if !self.function.has_fixed_scope && self.site_count > 0 {
            fields.push(format!(".site_count = {}", self.site_count));
        }
        if self.function.is_generator {
            let yields = self.function.yields.iter();
            let yields =
                yields.map(|&(line, delegates)| format!("{}{line}", if delegates { 'f' } else { 'y' }));
            fields.push(format!(".yields = \"{}\"", yields.collect::<String>()));
            fields.push(format!(".has_finally = {}", self.function.has_finally));
        }
        fields.join(", ")
    }

    pub fn statement(&mut self, statement: impl AsRef<str>) {
        self.code.extend(["    ", statement.as_ref(), "\n"]);
    }

    pub fn label(&mut self, name: &str) {
        self.code.extend([name, ":\n"]);
    }

    pub fn cold_label(&mut self, name: &str) {
        self.code.extend([name, ": COLD_PATH;\n"]);
    }

    pub fn source_line_is(&mut self, line: u32) {
        if std::mem::replace(&mut self.source_line, line) != line && line > 0 {
            self.code += &format!("#line {line}\n");
        }
    }

    /// Makes the frame name the current line, as warnings and traces need.
    pub fn publish_line(&mut self) {
        if self.frame_line.replace(self.source_line) != Some(self.source_line) {
            self.statement(format!("at_line(frame, {});", self.source_line));
        }
    }

    /// Emits a call whose callee is told that its result is not wanted.
    pub fn without_result(&mut self, call: impl FnOnce(&mut Self)) {
        self.statement(format!("at_line_without_result(frame, {});", self.source_line));
        self.frame_line = Some(self.source_line);
        call(self);
        self.forget_line();
    }

    pub fn forget_line(&mut self) {
        self.frame_line = None;
    }

    pub fn new_site(&mut self) -> String {
        self.site_count += 1;
        format!("sites + {}", self.site_count - 1)
    }
}
