//! The five ways to put kernels into a program.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;

use super::library::Kernel;
use super::mix::Mix;
use crate::generate::random::Random;
use crate::generate::rex::{self, build::Builder, evaluate::State, print};
use crate::generate::selector::Selector;
use crate::generate::source::Source;

/// Otherwise gcc guesses that the end of a long `main` is seldom reached, and makes it slower.
const MAIN_START: &str =
    "\n__attribute__((hot)) int main(int argc, char **argv) {\n    seed_kernels(argc, argv);\n";
const MAIN_END: &str = "    return report_kernels();\n}\n";
/// The lines of `main` that no kernel accounts for, about the same in every model.
const LINES_OF_MAIN: u64 = 8;
/// `mc` takes this many steps for each kernel, and more if a rare kernel needs them.
const STEPS_PER_KERNEL: u64 = 10;
const STEP_RANGE: (u64, u64) = (100, 10_000);
/// A prime above any number of sites, by which `ac` jumps through them all.
const STRIDE: u64 = 2_654_435_761;
/// A statement of `rex` that runs more often would leave its kernel too few cycles a visit.
const MOST_VISITS: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Model {
    /// The kernels one after another in `main`
    Seq,
    /// The same, with a function for each
    Seqf,
    /// Each kernel once, in a loop that selects among them; takes no --lines
    Mc,
    /// A loop that selects among as many kernels as fill the size
    Ac,
    /// Kernels among the statements of a recursively expanded program
    Rex,
}

/// A workload that is being written.
pub(super) struct Program<'a> {
    mix: &'a Mix<'a>,
    out: Source,
    /// Has the preludes of the kernels so far. One that nothing used would draw a warning.
    helpers: Source,
    selector: Selector<usize>,
    /// For each kernel of the mix: how many of its sites are visited how often.
    pub sites: Vec<BTreeMap<u64, u64>>,
    /// What is left for these two files, once the other headers have their lines.
    lines: u64,
    /// The next kernel, which was selected to see whether it fits.
    next: usize,
}

impl<'a> Program<'a> {
    pub fn create(folder: &Path, mix: &'a Mix, lines: u64, random: &mut Random) -> Result<Self> {
        let mut out = Source::create(&folder.join(mix.file_name()))?;
        out.end("#include \"kernel.h\"").end("#include \"helpers.h\"");
        let mut helpers = Source::create(&folder.join("helpers.h"))?;
        helpers.end("/* What the kernels need outside their blocks. */");
        let mut shares: Vec<_> = mix.kernels.iter().map(|&(_, share)| share).enumerate().collect();
        random.shuffle(&mut shares);
        let mut selector = Selector::new(shares);
        let sites = vec![BTreeMap::new(); mix.kernels.len()];
        Ok(Program { mix, out, helpers, next: selector.select(), selector, sites, lines })
    }

    /// Returns the lines written, other than in the headers that every workload has.
    pub fn write(&mut self, model: Model, folder: &Path, random: Random) -> Result<u64> {
        match model {
            Model::Seq => self.sequence()?,
            Model::Seqf => self.function_sequence()?,
            Model::Mc => self.minimal_loop(),
            Model::Ac => self.adjustable_loop()?,
            Model::Rex => return self.expansion(folder, random),
        }
        Ok(0)
    }

    fn sequence(&mut self) -> Result<()> {
        self.out.text(MAIN_START);
        while self.has_room(2) {
            self.insert_next(1, 1);
            self.out.flush_if_full()?;
        }
        Ok(())
    }

    /// A compiler would inline every function, as each is called once, and so undo the model.
    fn function_sequence(&mut self) -> Result<()> {
        let mut count: u64 = 0;
        while self.has_room(count + LINES_OF_MAIN) {
            self.out
                .end("")
                .put("__attribute__((noinline)) static void f")
                .number(count)
                .end("(void) {");
            self.insert_next(1, 1);
            self.out.end("}").flush_if_full()?;
            count += 1;
        }
        self.out.text(MAIN_START);
        for number in 0..count {
            self.out.put("    f").number(number).end("();").flush_if_full()?;
        }
        Ok(())
    }

    /// The program selects as this generator does, so the generator can count its steps.
    fn minimal_loop(&mut self) {
        let (order, weights): (Vec<_>, Vec<_>) =
            self.selector.weights().map(|(kernel, weight)| (kernel, weight.to_string())).unzip();
        let rarest = self.mix.kernels.iter().map(|&(_, share)| share).fold(1.0, f64::min);
        let steps = (STEPS_PER_KERNEL * order.len() as u64).max((1.0 / rarest).ceil() as u64);
        let steps = steps.clamp(STEP_RANGE.0, STEP_RANGE.1);
        for _ in 0..steps {
            self.take_next(1);
        }

        self.out.text(format_args!(
            "\n#define KERNELS {}\nstatic const int32_t weights[KERNELS] = {{{}}};\n\n{}{MAIN_START}",
            order.len(),
            weights.join(", "),
            include_str!("../../../templates/generate/select.h"),
        ));
        self.out.put("    for (int step = 0; step < ").number(steps).end("; step++) {");
        self.out.end("        switch (select_kernel()) {");
        for (label, kernel) in order.into_iter().enumerate() {
            if !self.sites[kernel].is_empty() {
                self.case(label as u64, kernel);
            }
        }
        self.out.end("        }").end("    }");
    }

    fn adjustable_loop(&mut self) -> Result<()> {
        self.out.text(MAIN_START).end("    for (uint64_t step = 0; step < SITES; step++) {");
        self.out.put("        switch (step * ").number(STRIDE).end("u % SITES) {");
        let mut label = 0;
        while self.has_room(LINES_OF_MAIN) {
            let kernel = self.take_next(1);
            self.case(label, kernel);
            self.out.flush_if_full()?;
            label += 1;
        }
        self.out.end("        }").end("    }");
        Ok(())
    }

    /// Control flow starts from a fixed seed, so evaluating it tells which statements run and how
    /// often. Only those get a kernel, and the mix that runs is the mix in the text.
    fn expansion(&mut self, folder: &Path, random: Random) -> Result<u64> {
        let model = rex::Model::new(None, None)?;
        let header_lines = Source::write(&folder.join("state.h"), &model.header())?;
        let (mut builder, mut state) = (Builder::new(&model, random, false), State::new(1));
        self.out.end("").end("#include \"state.h\"").end("");
        self.out.text(include_str!("../../../templates/generate/steps.h"));
        loop {
            let reserved =
                header_lines + LINES_OF_MAIN + print::lines_of_steps(builder.functions());
            if !self.has_room(reserved) {
                break;
            }
            let left = self.lines.saturating_sub(self.out.lines() + reserved);
            let function = builder.function((left / 8).max(8));
            let mut visits = vec![0; function.sites as usize];
            state.step(&function, |site| visits[site as usize] += 1);

            let mut added = reserved + 2 * u64::from(function.sites);
            let mut kernels = vec![None; visits.len()];
            for (kernel, &visits) in kernels.iter_mut().zip(&visits) {
                if (1..=MOST_VISITS).contains(&visits) && self.has_room(added) {
                    added += self.next_lines();
                    *kernel = Some(self.mix.kernels[self.take_next(visits)].0);
                }
            }
            print::function(&mut self.out, &function, |out, site, depth| {
                if let Some(kernel) = kernels[site as usize] {
                    insert(out, kernel, depth, visits[site as usize]);
                }
            });
            self.out.flush_if_full()?;
        }
        print::steps(&mut self.out, "functions", builder.functions())?;
        self.out.text(MAIN_START).end("    volatile u32 seed = 1;");
        self.out.end("    start_kernel(\"rex\", 0);");
        self.out
            .put("    CHECK(run_steps(functions, seed) == ")
            .number(state.checksum())
            .end("u);");
        Ok(header_lines)
    }

    /// A program that runs the kernel at the place in the mix that its second argument gives.
    pub fn write_calibration(&mut self) {
        self.out.text(MAIN_START).end("    CHECK(argc == 4);");
        self.out.end("    uint64_t cycles_asked = strtoull(argv[3], NULL, 10);").end("    {");
        self.out.end("        switch (atoi(argv[2])) {");
        for kernel in 0..self.mix.kernels.len() {
            self.count_site(kernel, 1);
            self.case(kernel as u64, kernel);
        }
        self.out.end("        }").end("    }");
    }

    /// Ends `main`, and returns the lines of the program and its helpers.
    pub fn finish(mut self) -> Result<(u64, Vec<BTreeMap<u64, u64>>)> {
        self.out.text(MAIN_END);
        Ok((self.out.finish()? + self.helpers.finish()?, self.sites))
    }

    /// Whether the next kernel brings the size closer. There is always room for the first.
    fn has_room(&self, reserved: u64) -> bool {
        self.out.lines() + self.helpers.lines() + reserved + self.next_lines() / 2 < self.lines
            || self.sites.iter().all(BTreeMap::is_empty)
    }

    fn next_lines(&self) -> u64 {
        self.mix.kernels[self.next].0.body.len() as u64 + 2
    }

    fn take_next(&mut self, visits: u64) -> usize {
        self.count_site(self.next, visits);
        std::mem::replace(&mut self.next, self.selector.select())
    }

    fn count_site(&mut self, kernel: usize, visits: u64) {
        let Kernel { code, prelude, .. } = self.mix.kernels[kernel].0;
        if self.sites[kernel].is_empty() && !prelude.is_empty() {
            self.helpers.text(format_args!("\n/* {code} */\n{prelude}\n"));
        }
        *self.sites[kernel].entry(visits).or_default() += 1;
    }

    fn insert_next(&mut self, depth: usize, visits: u64) {
        let kernel = self.mix.kernels[self.take_next(visits)].0;
        insert(&mut self.out, kernel, depth, visits);
    }

    fn case(&mut self, label: u64, kernel: usize) {
        self.out.put("        case ").number(label).end(":");
        insert(&mut self.out, self.mix.kernels[kernel].0, 3, 1);
        self.out.end("            break;");
    }
}

fn insert(out: &mut Source, kernel: &Kernel, depth: usize, visits: u64) {
    out.indent(depth).put("REPEAT(").put(&kernel.code).put(", ").number(visits).end(") {");
    let mut is_continued = false;
    for line in &kernel.body {
        // Indenting the rest of a spliced line could change a string.
        out.indent(if is_continued { 0 } else { depth }).end(line);
        is_continued = line.ends_with('\\');
    }
    out.indent(depth).end("}");
}
