//! Takes records to a device through two page-locked buffers, one filled while the other is sent.
//!
//! Locking memory takes twenty times as long as sending it, so they are far smaller than a batch.

use std::sync::Arc;

use anyhow::Result;
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::event::Event;
use opencl3::memory::Buffer;
use opencl3::types::CL_NON_BLOCKING;
use rayon::prelude::*;

use super::buffers::{Pinned, new_queue};
use crate::device::Slice;

/// What one thread copies at a time, and what is sent at once.
const PIECE_WORDS: usize = 64 << 10;
const LOAD_WORDS: usize = 4 << 20;

/// Words to copy, with a number that is added to each.
type Piece<'a> = (&'a [u32], u32);

pub struct Staging {
    /// The one that was sent longer ago comes first. Each has its latest transfer.
    buffers: [(Pinned, Option<Arc<Event>>); 2],
}

impl Staging {
    pub fn new(context: &Context) -> Result<Self> {
        let queue = &new_queue(context)?;
        let buffer = || anyhow::Ok((Pinned::new(context, queue, 1024)?, None));
        Ok(Staging { buffers: [buffer()?, buffer()?] })
    }

    /// How many words [`Staging::send`] writes.
    pub fn size_of(slices: &[Slice]) -> usize {
        slices.iter().map(|slice| slice.range.len() + slice.words().len()).sum()
    }

    /// Writes the starts of the records and then the records. Returns the transfers.
    pub fn send(
        &mut self,
        context: &Context,
        queue: &CommandQueue,
        slices: &[Slice],
        to: &mut Buffer<u32>,
    ) -> Result<Vec<Arc<Event>>> {
        let mut pieces = pieces(slices).peekable();
        let (mut transfers, mut sent) = (Vec::new(), 0);
        while pieces.peek().is_some() {
            let (mut load, mut size) = (Vec::new(), 0);
            while let Some(piece) = pieces.next_if(|piece| size + piece.0.len() <= LOAD_WORDS) {
                size += piece.0.len();
                load.push(piece);
            }
            let (pinned, transfer) = &mut self.buffers[0];
            transfer.take().map_or(Ok(()), |transfer| transfer.wait())?;
            let staged = pinned.reserve(context, size)?;
            copy(load, staged);
            // SAFETY: that memory is left alone until this transfer has been waited for.
            let event =
                unsafe { queue.enqueue_write_buffer(to, CL_NON_BLOCKING, 4 * sent, staged, &[]) }?;
            transfers.push(transfer.insert(Arc::new(event)).clone());
            queue.flush()?;
            sent += size;
            self.buffers.reverse();
        }
        Ok(transfers)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let transfers = self.buffers.iter().filter_map(|buffer| buffer.1.as_ref());
        transfers.for_each(|transfer| drop(transfer.wait()));
    }
}

fn pieces(slices: &[Slice]) -> impl Iterator<Item = Piece<'_>> {
    let count: usize = slices.iter().map(|slice| slice.range.len()).sum();
    let starts = slices.iter().scan(count as u32, |first, slice| {
        let shift = first.wrapping_sub(slice.starts()[0]);
        *first += slice.words().len() as u32;
        Some((slice.starts(), shift))
    });
    let parts = starts.chain(slices.iter().map(|slice| (slice.words(), 0)));
    parts.flat_map(|(words, shift)| words.chunks(PIECE_WORDS).map(move |words| (words, shift)))
}

fn copy(load: Vec<Piece>, mut staged: &mut [u32]) {
    let places = load
        .into_iter()
        .map(|piece| (piece, staged.split_off_mut(..piece.0.len()).expect("the sizes add up")));
    places.collect::<Vec<_>>().into_par_iter().for_each(|((words, shift), place)| {
        if shift == 0 {
            return place.copy_from_slice(words);
        }
        place.iter_mut().zip(words).for_each(|(to, word)| *to = word.wrapping_add(shift));
    });
}
