//! An HTTP server on the loopback interface that answers as a test tells it to, and keeps what it was asked.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// The path with its query, or the whole URL if the server is asked as a proxy.
    pub target: String,
    headers: HashMap<String, String>,
    pub body: Vec<u8>,
}

impl Request {
    /// `name` is in lower case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str)
    }
}

#[derive(Clone)]
pub struct Response {
    status: u16,
    headers: String,
    body: Vec<u8>,
    claimed_length: u64,
}

impl Response {
    pub fn ok(body: impl Into<Vec<u8>>) -> Self {
        let body = body.into();
        Self { status: 200, headers: String::new(), claimed_length: body.len() as u64, body }
    }

    pub fn status(status: u16) -> Self {
        Self { status, ..Self::ok("") }
    }

    pub fn with_header(self, name: &str, value: &str) -> Self {
        Self { headers: format!("{}{name}: {value}\r\n", self.headers), ..self }
    }

    pub fn with_status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    /// Announces another length than the body has.
    pub fn claiming(self, claimed_length: u64) -> Self {
        Self { claimed_length, ..self }
    }
}

pub struct Server {
    /// Such as `http://127.0.0.1:4321`.
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    pub fn new(answer: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Self {
        Self::over("http", |stream| stream, answer)
    }

    /// `wrap` puts a protocol such as TLS around each connection.
    pub fn over<S: Read + Write + Send + 'static>(
        scheme: &str,
        wrap: impl Fn(std::net::TcpStream) -> S + Send + 'static,
        answer: impl Fn(&Request) -> Response + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("{scheme}://{}", listener.local_addr().unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = requests.clone();
        let answer = Arc::new(move |request: &Request| {
            log.lock().unwrap().push(request.clone());
            answer(request)
        });
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten().map(wrap) {
                let answer = answer.clone();
                std::thread::spawn(move || converse(stream, &*answer));
            }
        });
        Self { url, requests }
    }

    /// The address and port.
    pub fn host(&self) -> &str {
        self.url.split_once("://").unwrap().1
    }

    /// The requests since this was last called.
    pub fn take_requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

/// Answers one request, and closes the connection.
fn converse(mut stream: impl Read + Write, answer: &impl Fn(&Request) -> Response) -> io::Result<()> {
    let mut reader = BufReader::new(&mut stream);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let mut words = head.iter().take(1).flat_map(|first| first.split(' ').map(String::from));
    let Some((method, target)) = words.next().zip(words.next()) else { return Ok(()) };
    let headers = head.iter().skip(1).filter_map(|line| line.split_once(": "));
    let headers = headers.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
    let mut request = Request { method, target, headers, body: Vec::new() };
    let length = request.header("content-length").map_or(0, |length| length.parse().unwrap());
    reader.take(length).read_to_end(&mut request.body)?;
    let Response { status, headers, body, claimed_length } = answer(&request);
    let head = format!(
        "HTTP/1.1 {status} \r\nContent-Length: {claimed_length}\r\nConnection: close\r\n{headers}\r\n"
    );
    stream.write_all(&[head.as_bytes(), &body].concat())?;
    stream.flush()
}
