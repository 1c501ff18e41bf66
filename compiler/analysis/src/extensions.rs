//! Tells the names of extensions and platforms that this PHP may lack, by how they start.

/// Of functions and constants.
#[rustfmt::skip]
const PREFIXES: &[&str] = &[
    "amqp_", "apache_", "apc_", "apcu_", "bc", "brotli_", "bz", "cal_", "collator_", "com_", "ctype_", "curl", "datefmt_",
    "dba_", "deflate_", "eio_", "enchant_", "exif_", "fastcgi_", "fileinfo_", "finfo_", "frankenphp_", "ftp_", "gd_",
    "geoip_", "getallheaders", "gettext", "gmp_", "gnupg_", "grapheme_", "gz", "iconv", "idn", "igbinary_", "image", "imap_",
    "img_", "inflate_", "inotify_", "intl", "ldap_", "libxml_", "litespeed_", "locale_", "lz4_", "mailparse_", "mb_",
    "memcache_", "msg_", "msgfmt_", "msgpack_", "mysqli_", "newrelic_", "normalizer_", "numfmt_", "oci_", "odbc_",
    "opcache_", "openssl_", "pcntl_", "pcov\\", "pg_", "pgsql_", "php_windows_", "phpdbg_", "posix_", "pspell_", "readline",
    "sapi_windows_", "sem_", "shm", "sig", "simplexml_", "snmp", "soap_", "socket_", "sodium_", "sqlite3_", "sqlsrv_", "ssh2_",
    "swoole_", "tidy_", "transliterator_", "uopz_", "uuid_", "uv_", "xdebug_", "xhprof_", "xml", "yaml_", "zlib_", "zstd_",
];

#[rustfmt::skip]
const CLASS_PREFIXES: &[&str] = &[
    "amqp", "apcu", "collator", "couchbase", "curl", "dom", "ds\\", "ffi", "finfo", "gd", "gearman", "gmp", "imagick", "intl",
    "locale", "memcache", "messageformatter", "mongodb\\", "mysqli", "normalizer", "numberformatter", "pdo",
    "pgsql\\", "phar", "rdkafka", "redis", "relay\\", "resourcebundle", "simplexml", "soap", "spoofchecker", "sqlite3",
    "swoole\\", "tidy", "transliterator", "xml", "xslt", "ziparchive",
];

pub fn may_have_function_or_constant(name: &str) -> bool {
    starts_with_any(name, PREFIXES)
}

pub fn may_have_class(name: &str) -> bool {
    starts_with_any(name, CLASS_PREFIXES)
}

fn starts_with_any(name: &str, prefixes: &[&str]) -> bool {
    let name = name.to_ascii_lowercase();
    prefixes.iter().any(|prefix| name.starts_with(prefix))
}
