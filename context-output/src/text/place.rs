//! Which source locations lie outside the project.

pub(crate) use context_core::internal::place::{Place, is_path};

use super::{contains_any, starts_with_any};

const LIBRARY_FOLDERS: &[&str] = &[
    "node_modules",
    "node:",
    "site-packages",
    "dist-packages",
    "/lib/python",
    "<frozen ",
    "/rustc/",
    "/.cargo/registry/",
    "/rustlib/",
    "/pkg/mod/",
    "/go/src/",
    "/src/runtime/",
    "/src/testing/",
    "_testmain.go",
    "/gems/",
    "/lib/ruby/",
    "<internal:",
    "vendor/",
    "/usr/lib/",
    "/usr/libexec/",
    "/usr/include/",
    "/usr/share/",
    "/lib/x86_64-",
    "/lib/aarch64-",
    "/sysdeps/",
    "/libsanitizer/",
    "/csu/",
    " in _start ",
];

const LIBRARY_NAMESPACES: &[&str] = &[
    "java.",
    "javax.",
    "jakarta.",
    "jdk.",
    "sun.",
    "com.sun.",
    "kotlin.",
    "kotlinx.",
    "scala.",
    "junit.",
    "org.junit.",
    "org.opentest4j.",
    "org.testng.",
    "org.assertj.",
    "org.hamcrest.",
    "org.mockito.",
    "org.apache.",
    "org.codehaus.",
    "org.eclipse.",
    "org.gradle.",
    "org.hibernate.",
    "org.springframework.",
    "com.fasterxml.",
    "com.zaxxer.",
    "io.netty.",
    "reactor.",
    "System.",
    "Microsoft.",
    "Xunit.",
    "NUnit.",
    "std::",
    "core::",
    "alloc::",
    "test::",
    "tokio::",
    "<std::",
    "<core::",
    "<alloc::",
    "__",
    "rust_begin_unwind",
    "new Promise ",
];

/// Whether a path or a frame's text points outside the project's own code.
pub(crate) fn is_library(text: &str) -> bool {
    starts_with_any(text, LIBRARY_NAMESPACES)
        || (text.contains(['/', ':', '<']) && contains_any(text, LIBRARY_FOLDERS))
        || text.ends_with("(<anonymous>)")
}
