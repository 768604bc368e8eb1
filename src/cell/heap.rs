//! Tells glibc's allocator how a cell uses memory.

/// A file's cases pass through in blocks, each of which would otherwise be mapped, faulted in
/// and unmapped.
pub fn keep_freed_blocks() {
    // SAFETY: these change only when memory is asked for and given back.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 1 << 30);
        libc::mallopt(libc::M_TOP_PAD, 64 << 20);
    }
}

pub fn release_freed_blocks() {
    // SAFETY: it gives back only what is free.
    unsafe { libc::malloc_trim(0) };
}
