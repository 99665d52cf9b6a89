/// Notes are many small strings, which this allocator serves faster than glibc's or musl's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    relnote::run()
}
