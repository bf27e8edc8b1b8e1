//! The rule files that come with the engine.

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$((concat!($name, ".toml"), include_str!(concat!("../../rules/", $name, ".toml")))),*]
    };
}

/// Each file's name and text. The channels come first, since the other files use them.
pub const FILES: &[(&str, &str)] = files![
    "channels",
    "aspnet",
    "bullmq",
    "celery",
    "databases",
    "django",
    "emitters",
    "express",
    "flask",
    "go",
    "graphql",
    "grpc",
    "javascript-clients",
    "kafka",
    "laravel",
    "nats",
    "nestjs",
    "nextjs",
    "php-clients",
    "python-clients",
    "rabbitmq",
    "rails",
    "redis",
    "remix",
    "rust",
    "schedules",
    "slim",
    "spring",
    "symfony",
    "trpc",
    "values"
];
