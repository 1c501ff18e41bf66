// OpenSSL is built with one path for the trusted certificates, and each distribution has its own.
// SSL_CERT_FILE and SSL_CERT_DIR still come first.

#include "../host/libc.h"

#include <unistd.h>

#include <initializer_list>

extern "C" const char* REPLACED(X509_get_default_cert_file)() {
    for (const char* bundle : {
             "/etc/ssl/certs/ca-certificates.crt",                 // Debian, Ubuntu, Arch, Alpine, NixOS
             "/etc/pki/tls/certs/ca-bundle.crt",                   // Red Hat
             "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora
             "/etc/ssl/ca-bundle.pem",                             // SUSE
         }) {
        if (access(bundle, R_OK) == 0) return bundle;
    }
    return "/etc/ssl/cert.pem";
}
