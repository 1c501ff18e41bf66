//! The releases that packs are built from.

use crate::Series;
use crate::catalog::Library;

#[derive(Clone, Copy)]
pub(crate) struct Release {
    /// Debian's source package. It is taken in whichever version `suite` has now.
    pub package: &'static str,
    pub suite: &'static str,
    /// The rest is of the maker's tarball.
    pub version: &'static str,
    pub url: &'static str,
    pub sha256: &'static str,
}

impl Release {
    pub fn file_name(&self) -> &'static str {
        self.url.rsplit('/').next().unwrap_or_default()
    }

    pub fn is_php(&self) -> bool {
        self.package.starts_with("php")
    }
}

pub(crate) fn php(series: Series) -> &'static Release {
    match series {
        Series::Php82 => &Release {
            package: "php8.2",
            suite: "bookworm",
            version: "8.2.32",
            url: "https://www.php.net/distributions/php-8.2.32.tar.xz",
            sha256: "e02aa173c236c12791696254d607da680e6d5516f8f5c2339642de7c4f944bd2",
        },
        Series::Php84 => &Release {
            package: "php8.4",
            suite: "trixie",
            version: "8.4.27",
            url: "https://www.php.net/distributions/php-8.4.27.tar.xz",
            sha256: "dcf93923b0e38e0d5252b25b796520b5a47761a08b3488b6d0b5d1115764d3f0",
        },
    }
}

pub(crate) fn library(library: Library) -> &'static Release {
    match library {
        Library::Curl => &Release {
            package: "curl",
            suite: "trixie",
            version: "8.14.1",
            url: "https://curl.se/download/curl-8.14.1.tar.gz",
            sha256: "6766ada7101d292b42b8b15681120acd68effa4a9660935853cf6d61f0d984d4",
        },
        Library::Libxml2 => &Release {
            package: "libxml2",
            suite: "trixie",
            version: "2.9.14",
            url: "https://download.gnome.org/sources/libxml2/2.9/libxml2-2.9.14.tar.xz",
            sha256: "60d74a257d1ccec0475e749cba2f21559e48139efba6ff28224357c7c798dfee",
        },
        Library::Oniguruma => &Release {
            package: "libonig",
            suite: "trixie",
            version: "6.9.9",
            url: "https://github.com/kkos/oniguruma/releases/download/v6.9.9/onig-6.9.9.tar.gz",
            sha256: "60162bd3b9fc6f4886d4c7a07925ffd374167732f55dce8c491bfd9cd818a6cf",
        },
        Library::OpenSsl => &Release {
            package: "openssl",
            suite: "trixie",
            version: "3.5.10",
            url: "https://github.com/openssl/openssl/releases/download/openssl-3.5.10/openssl-3.5.10.tar.gz",
            sha256: "809c73022dfbda5dc7c6c6908cb838d59cbbace61c02f4e6b5cbf0b3c456ca03",
        },
        Library::Sqlite => &Release {
            package: "sqlite3",
            suite: "trixie",
            version: "3.46.1",
            url: "https://sqlite.org/2024/sqlite-autoconf-3460100.tar.gz",
            sha256: "67d3fe6d268e6eaddcae3727fce58fcc8e9c53869bdd07a0c61e38ddf2965071",
        },
        Library::Zlib => &Release {
            package: "zlib",
            suite: "trixie",
            version: "1.3.1",
            url: "https://github.com/madler/zlib/releases/download/v1.3.1/zlib-1.3.1.tar.gz",
            sha256: "9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23",
        },
    }
}
