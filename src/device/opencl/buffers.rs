//! Buffers that grow to what a batch needs and are kept for the next.

use std::ptr::null_mut;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use opencl3::command_queue::{CL_QUEUE_PROFILING_ENABLE, CommandQueue};
use opencl3::context::Context;
use opencl3::memory::{
    Buffer, CL_MAP_READ, CL_MAP_WRITE, CL_MEM_ALLOC_HOST_PTR, CL_MEM_COPY_HOST_PTR,
    CL_MEM_READ_ONLY, CL_MEM_READ_WRITE, ClMem,
};
use opencl3::types::{CL_BLOCKING, cl_mem_flags};

pub fn new_queue(context: &Context) -> Result<Arc<CommandQueue>> {
    #[allow(deprecated, reason = "its replacement needs OpenCL 2.0")]
    Ok(Arc::new(CommandQueue::create_default(context, CL_QUEUE_PROFILING_ENABLE)?))
}

fn allocate<T>(context: &Context, flags: cl_mem_flags, count: usize) -> Result<Buffer<T>> {
    // SAFETY: no host pointer is given.
    let buffer = unsafe { Buffer::create(context, flags, count, null_mut()) };
    buffer.with_context(|| format!("cannot allocate {} bytes", count * size_of::<T>()))
}

pub fn constant<T>(context: &Context, content: &[T]) -> Result<Buffer<T>> {
    let flags = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
    // SAFETY: the driver only reads the content, and does so before it returns.
    Ok(unsafe {
        Buffer::create(context, flags, content.len(), content.as_ptr().cast_mut().cast())
    }?)
}

pub struct OnDevice<T> {
    pub buffer: Buffer<T>,
    count: usize,
}

impl<T> OnDevice<T> {
    pub fn new(context: &Context) -> Result<Self> {
        let count = 16;
        Ok(OnDevice { buffer: allocate(context, CL_MEM_READ_WRITE, count)?, count })
    }

    /// The content is lost if it grows.
    pub fn reserve(&mut self, context: &Context, count: usize) -> Result<()> {
        if count > self.count {
            let count = count.next_power_of_two();
            *self = OnDevice { buffer: allocate(context, CL_MEM_READ_WRITE, count)?, count };
        }
        Ok(())
    }
}

/// Page-locked host memory, which a GPU reads several times faster than any other.
pub struct Pinned {
    queue: Arc<CommandQueue>,
    buffer: Buffer<u32>,
    start: *mut u32,
    count: usize,
}

// SAFETY: the mapping belongs to this value alone.
unsafe impl Send for Pinned {}

impl Pinned {
    pub fn new(context: &Context, queue: &Arc<CommandQueue>, count: usize) -> Result<Self> {
        let count = count.next_power_of_two();
        let buffer = allocate::<u32>(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, count)?;
        let mut start = null_mut();
        let access = CL_MAP_READ | CL_MAP_WRITE;
        // SAFETY: the whole of a new buffer is mapped.
        unsafe {
            queue.enqueue_map_buffer(&buffer, CL_BLOCKING, access, 0, count * 4, &mut start, &[])
        }?;
        Ok(Pinned { queue: queue.clone(), buffer, start: start.cast(), count })
    }

    /// At least this many words. No transfer may be using the memory.
    pub fn reserve(&mut self, context: &Context, count: usize) -> Result<&mut [u32]> {
        if count > self.count {
            *self = Pinned::new(context, &self.queue, count)?;
        }
        Ok(&mut self.words()[..count])
    }

    pub fn words(&mut self) -> &mut [u32] {
        // SAFETY: the mapping has this size and lasts until the value is dropped.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.count) }
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        // SAFETY: this is the pointer that mapping gave. Its owner's transfers end first.
        let _ = unsafe {
            self.queue.enqueue_unmap_mem_object(self.buffer.get(), self.start.cast(), &[])
        };
    }
}
