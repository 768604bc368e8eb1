//! A queue and the buffers of one batch. Lanes work at once, so transfers overlap kernels.

use std::ptr::null;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context as _, Result};
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::event::Event;
use opencl3::kernel::Kernel;
use opencl3::memory::{Buffer, ClMem};
use opencl3::program::Program;
use opencl3::types::{CL_BLOCKING, CL_NON_BLOCKING};

use super::buffers::{OnDevice, Pinned, new_queue};
use super::staging::Staging;
use super::timeline::{Activity, Timeline};
use crate::device::grouping::Similarity;
use crate::device::launch::Launch;
use crate::device::source::{BUCKET_COUNT, Counter, HELPER_WORK_GROUP};
use crate::device::{Findings, Slice};

const COUNTER_WORDS: usize = Counter::HasSuspects as usize + 1;

/// A kernel with its arguments set.
macro_rules! kernel {
    ($program:expr, $name:literal, $($argument:expr),+) => {{
        let kernel = Kernel::create($program, $name)?;
        let mut positions = 0..;
        // SAFETY: each caller lists the parameters that the kernel has in `device/runtime`.
        $(unsafe { kernel.set_arg(positions.next().unwrap_or_default(), &$argument) }?;)+
        kernel
    }};
}

pub struct Lane {
    counters_read: Pinned,
    records: OnDevice<u32>,
    slots: OnDevice<u32>,
    verdicts: OnDevice<u8>,
    counters: OnDevice<u32>,
    slab: OnDevice<u8>,
    /// The `work` of `group.cl`.
    order: OnDevice<u32>,
    /// One of the batch's commands, and when it was given.
    beginning: Option<(Instant, Event)>,
    events: Vec<(Activity, Arc<Event>)>,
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
        let queue = new_queue(context)?;
        Ok(Lane {
            counters_read: Pinned::new(context, &queue, COUNTER_WORDS)?,
            records: OnDevice::new(context)?,
            slots: OnDevice::new(context)?,
            verdicts: OnDevice::new(context)?,
            counters: OnDevice::new(context)?,
            slab: OnDevice::new(context)?,
            order: OnDevice::new(context)?,
            beginning: None,
            events: Vec::new(),
            queue,
        })
    }

    /// Comes after an upload, which would otherwise wait with it for room on a busy GPU.
    pub fn begin(&mut self, context: &Context, count: usize, slot_words: usize) -> Result<()> {
        self.slots.reserve(context, count * slot_words)?;
        self.verdicts.reserve(context, count)?;
        // SAFETY: the buffer has at least this many words.
        let event = unsafe {
            self.queue.enqueue_fill_buffer(
                &mut self.counters.buffer,
                &[0],
                0,
                COUNTER_WORDS * 4,
                &[],
            )
        }?;
        self.beginning = Some((Instant::now(), event));
        Ok(())
    }

    pub fn upload(
        &mut self,
        context: &Context,
        staging: &mut Staging,
        slices: &[Slice],
    ) -> Result<()> {
        self.records.reserve(context, Staging::size_of(slices))?;
        let transfers = staging.send(context, &self.queue, slices, &mut self.records.buffer)?;
        self.events.extend(transfers.into_iter().map(|event| (Activity::Upload, event)));
        Ok(())
    }

    pub fn generate(
        &mut self,
        context: &Context,
        helpers: &Program,
        table: &Buffer<u32>,
        first: u64,
        launch: Launch,
    ) -> Result<()> {
        let Launch { count, record_words, .. } = launch;
        self.records.reserve(context, count as usize * record_words as usize)?;
        let kernel = kernel!(
            helpers,
            "generate_cases",
            table.get(),
            first,
            count,
            record_words,
            self.records.buffer.get()
        );
        self.enqueue(&kernel, count as usize, HELPER_WORK_GROUP)
    }

    pub fn group(
        &mut self,
        context: &Context,
        helpers: &Program,
        similarity: Similarity,
        launch: Launch,
    ) -> Result<()> {
        let Launch { count, record_words, .. } = launch;
        let threads = count as usize;
        self.order.reserve(context, 3 * threads + BUCKET_COUNT)?;
        // SAFETY: the buffer has just been given this size.
        unsafe {
            self.queue.enqueue_fill_buffer(
                &mut self.order.buffer,
                &[0],
                3 * threads * 4,
                BUCKET_COUNT * 4,
                &[],
            )
        }?;
        let (records, work) = (self.records.buffer.get(), self.order.buffer.get());
        let (arguments, uses_size) = (similarity.arguments, u32::from(similarity.uses_size));
        let steps = [
            (
                kernel!(
                    helpers,
                    "bucket_cases",
                    records,
                    work,
                    count,
                    record_words,
                    arguments,
                    uses_size
                ),
                threads,
            ),
            (kernel!(helpers, "place_buckets", work, count), HELPER_WORK_GROUP),
            (kernel!(helpers, "order_cases", work, count), threads),
        ];
        steps
            .iter()
            .try_for_each(|(kernel, threads)| self.enqueue(kernel, *threads, HELPER_WORK_GROUP))
    }

    pub fn run(
        &mut self,
        context: &Context,
        program: &Program,
        image: &Buffer<u8>,
        grid: Grid,
    ) -> Result<()> {
        self.slab.reserve(context, grid.slab_bytes)?;
        let kernel = kernel!(
            program,
            "run_cases",
            grid.launch,
            image.get(),
            self.records.buffer.get(),
            self.slots.buffer.get(),
            self.verdicts.buffer.get(),
            self.counters.buffer.get(),
            self.slab.buffer.get(),
            self.order.buffer.get()
        );
        let threads = grid.launch.thread_count << grid.launch.spacing_shift;
        self.enqueue(&kernel, threads as usize, grid.work_group)
    }

    fn enqueue(&mut self, kernel: &Kernel, threads: usize, work_group: usize) -> Result<()> {
        let threads = threads.next_multiple_of(work_group);
        // SAFETY: the arguments are set, and the kernels ignore the threads added by rounding.
        let event = unsafe {
            self.queue.enqueue_nd_range_kernel(kernel.get(), 1, null(), &threads, &work_group, &[])
        };
        let event = event.with_context(|| format!("cannot launch work-groups of {work_group}"))?;
        self.events.push((Activity::Kernel, Arc::new(event)));
        Ok(())
    }

    /// Sends the batch on its way. Only the counters come back unasked.
    pub fn submit(&mut self) -> Result<()> {
        let counters = &mut self.counters_read.words()[..COUNTER_WORDS];
        // SAFETY: that memory is left alone until `finish` has waited for this.
        let event = unsafe {
            self.queue.enqueue_read_buffer(&self.counters.buffer, CL_NON_BLOCKING, 0, counters, &[])
        }?;
        self.events.push((Activity::Download, Arc::new(event)));
        Ok(self.queue.flush()?)
    }

    /// `recorded_slot_words` is given when the slots are the result.
    pub fn finish(
        &mut self,
        count: usize,
        recorded_slot_words: Option<usize>,
        timeline: &mut Timeline,
    ) -> Result<Findings> {
        if let Some((queued_at, event)) = self.beginning.take() {
            timeline.align(queued_at, &event).context("the device failed")?;
        }
        for (activity, event) in self.events.drain(..) {
            timeline.add(activity, &event).context("the device failed")?;
        }
        let counters = self.counters_read.words();
        // A device that fails may do so silently.
        let next = recorded_slot_words.map_or(Counter::NextChecked, |_| Counter::NextCaptured);
        let taken = counters[next as usize] as usize;
        anyhow::ensure!(taken >= count, "the device ran only {taken} of {count} cases");
        if let Some(slot_words) = recorded_slot_words {
            let slots = download(&self.queue, &self.slots, count * slot_words, timeline)?;
            return Ok(Findings::of_slots(slots, slot_words));
        }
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
