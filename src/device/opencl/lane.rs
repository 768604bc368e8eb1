//! A queue and the buffers of one batch. Lanes work at once, so transfers overlap kernels.

use std::ptr::null;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use opencl3::command_queue::{CL_QUEUE_PROFILING_ENABLE, CommandQueue};
use opencl3::context::Context;
use opencl3::event::Event;
use opencl3::kernel::Kernel;
use opencl3::memory::{Buffer, ClMem};
use opencl3::types::{CL_BLOCKING, CL_NON_BLOCKING};
use rayon::prelude::*;

use super::buffers::{OnDevice, Pinned};
use super::timeline::{Activity, Timeline};
use crate::device::launch::Launch;
use crate::device::source::Counter;
use crate::device::{Findings, Slice};

const COUNTER_WORDS: usize = Counter::HasSuspects as usize + 1;
const GENERATOR_WORK_GROUP: usize = 64;

pub struct Lane {
    /// The starts of the records and then the records, on their way to the device.
    staging: Pinned,
    counters_read: Pinned,
    records: OnDevice<u32>,
    slots: OnDevice<u32>,
    verdicts: OnDevice<u8>,
    counters: OnDevice<u32>,
    slab: OnDevice<u8>,
    events: Vec<(Activity, Event)>,
    queue: Arc<CommandQueue>,
}

/// How one program is launched.
pub struct Grid {
    pub launch: Launch,
    pub work_group: usize,
    pub slab_bytes: usize,
}

impl Lane {
    pub fn new(context: &Context) -> Result<Self> {
        #[allow(deprecated, reason = "its replacement needs OpenCL 2.0")]
        let queue = Arc::new(CommandQueue::create_default(context, CL_QUEUE_PROFILING_ENABLE)?);
        Ok(Lane {
            staging: Pinned::new(context, &queue, 1024)?,
            counters_read: Pinned::new(context, &queue, COUNTER_WORDS)?,
            records: OnDevice::new(context)?,
            slots: OnDevice::new(context)?,
            verdicts: OnDevice::new(context)?,
            counters: OnDevice::new(context)?,
            slab: OnDevice::new(context)?,
            events: Vec::new(),
            queue,
        })
    }

    pub fn begin(&mut self, context: &Context, count: usize, slot_words: usize) -> Result<()> {
        self.slots.reserve(context, count * slot_words)?;
        self.verdicts.reserve(context, count)?;
        // SAFETY: the buffer has at least this many words.
        unsafe {
            self.queue.enqueue_fill_buffer(
                &mut self.counters.buffer,
                &[0],
                0,
                COUNTER_WORDS * 4,
                &[],
            )
        }?;
        Ok(())
    }

    pub fn upload(&mut self, context: &Context, slices: &[Slice], count: usize) -> Result<()> {
        let total = count + slices.iter().map(|slice| slice.words().len()).sum::<usize>();
        self.records.reserve(context, total)?;
        let staged = self.staging.reserve(context, total)?;
        let (mut starts, mut records) = staged.split_at_mut(count);
        let places = slices.iter().map(|slice| {
            let first = (total - records.len()) as u32;
            let starts = starts.split_off_mut(..slice.range.len()).expect("the sizes add up");
            (
                slice,
                first,
                starts,
                records.split_off_mut(..slice.words().len()).expect("the sizes add up"),
            )
        });
        places.collect::<Vec<_>>().into_par_iter().for_each(|(slice, first, starts, records)| {
            records.copy_from_slice(slice.words());
            for (moved, start) in starts.iter_mut().zip(slice.starts()) {
                *moved = start - slice.starts()[0] + first;
            }
        });
        // SAFETY: the staging memory is left alone until `finish` has waited for this.
        let event = unsafe {
            self.queue.enqueue_write_buffer(
                &mut self.records.buffer,
                CL_NON_BLOCKING,
                0,
                staged,
                &[],
            )
        }?;
        self.events.push((Activity::Upload, event));
        Ok(())
    }

    pub fn generate(
        &mut self,
        context: &Context,
        kernel: &Kernel,
        table: &Buffer<u32>,
        first: u64,
        launch: Launch,
    ) -> Result<()> {
        self.records.reserve(context, launch.count as usize * launch.record_words as usize)?;
        // SAFETY: these are the parameters of `generate_cases`.
        unsafe {
            kernel.set_arg(0, &table.get())?;
            kernel.set_arg(1, &first)?;
            kernel.set_arg(2, &launch.count)?;
            kernel.set_arg(3, &launch.record_words)?;
            kernel.set_arg(4, &self.records.buffer.get())?;
        }
        self.enqueue(kernel, launch.count as usize, GENERATOR_WORK_GROUP)
    }

    pub fn run(
        &mut self,
        context: &Context,
        kernel: &Kernel,
        image: &Buffer<u8>,
        grid: Grid,
    ) -> Result<()> {
        self.slab.reserve(context, grid.slab_bytes)?;
        let buffers = [
            image.get(),
            self.records.buffer.get(),
            self.slots.buffer.get(),
            self.verdicts.buffer.get(),
            self.counters.buffer.get(),
            self.slab.buffer.get(),
        ];
        // SAFETY: these are the parameters of `run_cases`.
        unsafe {
            kernel.set_arg(0, &grid.launch)?;
            for (position, buffer) in (1..).zip(buffers) {
                kernel.set_arg(position, &buffer)?;
            }
        }
        self.enqueue(kernel, grid.launch.thread_count as usize, grid.work_group)
    }

    fn enqueue(&mut self, kernel: &Kernel, threads: usize, work_group: usize) -> Result<()> {
        let threads = threads.next_multiple_of(work_group);
        // SAFETY: the arguments are set, and the kernels ignore the threads added by rounding.
        let event = unsafe {
            self.queue.enqueue_nd_range_kernel(kernel.get(), 1, null(), &threads, &work_group, &[])
        };
        let event = event.with_context(|| format!("cannot launch work-groups of {work_group}"))?;
        self.events.push((Activity::Kernel, event));
        Ok(())
    }

    /// Sends the batch on its way. Only the counters come back unasked.
    pub fn submit(&mut self) -> Result<()> {
        let counters = &mut self.counters_read.words()[..COUNTER_WORDS];
        // SAFETY: that memory is left alone until `finish` has waited for this.
        let event = unsafe {
            self.queue.enqueue_read_buffer(&self.counters.buffer, CL_NON_BLOCKING, 0, counters, &[])
        }?;
        self.events.push((Activity::Download, event));
        Ok(self.queue.flush()?)
    }

    /// `recorded_slot_words` is given when the slots are the result.
    pub fn finish(
        &mut self,
        count: usize,
        recorded_slot_words: Option<usize>,
        timeline: &mut Timeline,
    ) -> Result<Findings> {
        for (activity, event) in self.events.drain(..) {
            timeline.add(activity, &event).context("the device failed")?;
        }
        if let Some(slot_words) = recorded_slot_words {
            let slots = download(&self.queue, &self.slots, count * slot_words, timeline)?;
            return Ok(Findings::of_slots(slots, slot_words));
        }
        let counters = self.counters_read.words();
        let taken = counters[Counter::NextChecked as usize] as usize;
        anyhow::ensure!(taken >= count, "the device ran only {taken} of {count} cases");
        if counters[Counter::HasSuspects as usize] == 0 {
            return Ok(Findings::default());
        }
        Ok(Findings::of_verdicts(&download(&self.queue, &self.verdicts, count, timeline)?))
    }
}

fn download<T: Clone + Default>(
    queue: &CommandQueue,
    from: &OnDevice<T>,
    count: usize,
    timeline: &mut Timeline,
) -> Result<Vec<T>> {
    let mut content = vec![T::default(); count];
    // SAFETY: the read is blocking.
    let event =
        unsafe { queue.enqueue_read_buffer(&from.buffer, CL_BLOCKING, 0, &mut content, &[]) }?;
    timeline.add(Activity::Download, &event)?;
    Ok(content)
}
