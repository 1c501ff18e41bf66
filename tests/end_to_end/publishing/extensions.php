<?php

$context = stream_context_create(['ssl' => ['local_cert' => 'certificate.pem', 'local_pk' => 'key.pem']]);
$server = stream_socket_server('tls://127.0.0.1:0', context: $context);
$url = 'https://localhost' . strrchr(stream_socket_get_name($server, false), ':');
if (pcntl_fork() === 0) {
    foreach (['streams', 'curl'] as $client) {
        if ($connection = @stream_socket_accept($server, 20)) {
            stream_get_line($connection, 4096, "\r\n\r\n");
            fwrite($connection, "HTTP/1.0 200 OK\r\nContent-Length: 6\r\n\r\nsecure");
            fclose($connection);
        }
    }
    exit;
}
$curl = curl_init($url);
curl_setopt_array($curl, [CURLOPT_RETURNTRANSFER => true, CURLOPT_PROXY => '']);
echo json_encode([@file_get_contents($url), curl_exec($curl)]);
pcntl_wait($status);

(new PDO('sqlite:data.db'))->exec('CREATE TABLE IF NOT EXISTS numbers AS SELECT 42 AS n');
$document = new DOMDocument();
$document->loadXML("<?xml version='1.0' encoding='windows-1252'?><a>\xe9</a>");
$writer = new XMLWriter();
$writer->openMemory();
$writer->writeElement('a');
(new PharData('archive.tar'))->addFromString('file', 'packed');
echo ' ', implode(' ', [
    (new SQLite3('data.db'))->querySingle('SELECT n FROM numbers'),
    simplexml_load_string('<a b="7"/>')['b'],
    $document->textContent,
    XMLReader::XML('<a/>')->read(),
    $writer->outputMemory(),
    bcdiv('10', '3', 3),
    gzdecode(gzencode('zipped')),
    file_get_contents('phar://archive.tar/file'),
]);
