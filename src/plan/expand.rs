//! Turns one Test Expression into its jobs.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::matrix::{Cell, Matrix};
use super::member::Member;
use super::{Checks, Job, Origin, Pattern, Resources, Task};
use crate::literal::{for_regex, for_shell, reveal, reveal_path};
use crate::load::Folder;
use crate::profile::CellFilter;
use crate::results::{CriterionValue, Phase, State};
use crate::suite::template::DISCRETE_DEVICE;
use crate::suite::{Inherit, MetricRule, Run, Validate};
use crate::yaml::Words;

/// A job whose dependencies are still names.
pub(super) struct Draft {
    pub job: Job,
    /// Full names.
    pub depends_on: Vec<String>,
    /// The build of a Test Expression without cells, which runs only if another job needs it.
    pub is_unwanted: bool,
    /// The Test Expression, where the job's own origin is one test of its templates.
    pub parent: Option<Arc<Origin>>,
}

impl Draft {
    pub fn new(
        name: String,
        origin: &Arc<Origin>,
        phase: Phase,
        task: Task,
        checks: Arc<Checks>,
    ) -> Self {
        let job = Job {
            name,
            origin: origin.clone(),
            phase,
            criteria: BTreeMap::new(),
            task,
            checks,
            needs: Resources::ONE_CORE,
            depends_on: Vec::new(),
            is_prerequisite: false,
        };
        Draft { job, depends_on: Vec::new(), is_unwanted: false, parent: None }
    }

    pub fn origin_name(&self) -> &str {
        &self.job.origin.name
    }

    pub fn parent_name(&self) -> &str {
        &self.parent.as_ref().unwrap_or(&self.job.origin).name
    }
}

/// A cell that the machine can run.
pub(super) struct Runnable<'a> {
    pub cell: Cell<'a>,
    pub name: String,
    pub criteria: BTreeMap<String, CriterionValue>,
    pub needs: Resources,
}

impl Member<'_> {
    pub fn expand(&self, matrix: &Matrix, drafts: &mut Vec<Draft>) -> Result<()> {
        self.refuse_misplaced_keys()?;
        let template = self.expression.template.as_deref();
        let required = Words::of(&self.expression.requires).iter();
        let mut required = required.filter(|name| template.is_none() || *name != DISCRETE_DEVICE);
        if let Some(absent) = required.find(|name| !self.profile.criteria.contains_key(*name)) {
            drafts
                .push(self.skipped(format!("it requires a profile with the criterion `{absent}`")));
            return Ok(());
        }
        if let Some(template) = template {
            return self.expand_templates(template, matrix, drafts);
        }
        let Some(run) = &self.expression.run else {
            drafts.push(match self.expression.build {
                Some(_) => self.build_draft(self.build_task())?,
                None => self.skipped("it has no `build` and no `run`".to_owned()),
            });
            return Ok(());
        };
        let (cells, objection) = self.runnable_cells(run, matrix)?;
        let (build, tasks) = match &run.cases {
            Some(_) => self.cases_tasks(run, &cells).map(|(build, tasks)| (Some(build), tasks))?,
            None => (
                self.expression.build.as_ref().map(|_| self.build_task()),
                cells.iter().map(|cell| self.launch_task(run, cell)).collect(),
            ),
        };
        let mut depends_on = full_names(self.folder, &run.depends_on);
        if let Some(build) = build {
            let draft = Draft { is_unwanted: cells.is_empty(), ..self.build_draft(build)? };
            depends_on.push(draft.job.name.clone());
            drafts.push(draft);
        }
        if cells.is_empty() {
            drafts.push(self.skipped(format!("no cell in this profile: {objection}")));
        }
        let checks = Arc::new(self.test_checks(self.expression.validate.as_deref())?);
        for (cell, task) in cells.into_iter().zip(tasks) {
            let mut draft = Draft::new(cell.name, &self.origin, Phase::Run, task, checks.clone());
            (draft.job.criteria, draft.job.needs) = (cell.criteria, cell.needs);
            drafts.push(Draft { depends_on: depends_on.clone(), ..draft });
        }
        Ok(())
    }

    /// A key that would be ignored is an expectation that vanishes.
    fn refuse_misplaced_keys(&self) -> Result<()> {
        let run = self.expression.run.as_deref();
        if run.is_some_and(|run| run.cases.is_some()) && self.expression.template.is_none() {
            return self.refuse_beside_cases();
        }
        let build_validate = self.expression.build.as_ref().and_then(|it| it.validate.as_ref());
        let sets = |is_set: fn(&Validate) -> bool| {
            self.expression.validate.iter().chain(build_validate).any(|it| is_set(it))
        };
        for (key, is_set) in [
            ("run.function", run.is_some_and(|run| run.function.is_some())),
            ("validate.reference", sets(|it| it.reference.is_some())),
            ("validate.audit", sets(|it| it.audit.is_some())),
            ("validate.max_failures", sets(|it| it.max_failures.is_some())),
            ("validate.strict_device", sets(|it| it.strict_device.is_some())),
        ] {
            ensure!(!is_set, "`{key}` needs `run.cases`");
        }
        Ok(())
    }

    /// Also says why there are none, in case there are none.
    pub fn runnable_cells<'m>(
        &self,
        run: &Run,
        matrix: &'m Matrix,
    ) -> Result<(Vec<Runnable<'m>>, String)> {
        let mut first_objection = matrix.empty_axis().map(|axis| {
            let offered = self.profile.criteria.get(&axis.name).map_or(&[][..], |it| &it.values);
            let offered: Vec<_> = offered.iter().take(20).map(ToString::to_string).collect();
            format!("no value of `{}` is among the profile's [{}]", axis.name, offered.join(", "))
        });
        let mut runnable = Vec::new();
        for cell in matrix.cells()? {
            let criteria = cell.criteria();
            let count = |name| CellFilter::count(&criteria, name);
            let threads = count("n_mpi").unwrap_or(1).saturating_mul(count("n_omp").unwrap_or(1));
            let cores = run.cores.unwrap_or(threads).max(1);
            let gpus = run.gpus.or(count("n_gpu")).unwrap_or(0);
            if let Some(objection) = self.profile.filter.objection(&criteria, cores, gpus)? {
                first_objection.get_or_insert(objection);
                continue;
            }
            let needs = match count("n_node") {
                _ if run.cases.is_some() => Resources::EVERYTHING,
                Some(nodes @ 2..) => {
                    Resources { cores: nodes * self.profile.machine.cores_per_node, gpus }
                }
                _ => Resources { cores, gpus },
            };
            let name = self.origin.name.clone() + &cell.suffix();
            runnable.push(Runnable { cell, name, criteria, needs });
        }
        Ok((runnable, first_objection.unwrap_or_default()))
    }

    fn build_draft(&self, (task, needs): (Task, Resources)) -> Result<Draft> {
        let build = self.expression.build.as_deref();
        let own = build.and_then(|build| build.validate.as_deref());
        let is_prerequisite = self.expression.run.is_some();
        let (name, checks) = if is_prerequisite {
            (format!("{}_cc", self.origin.name), self.checks(own)?)
        } else {
            let mut validate = own.cloned();
            Inherit::inherit(&mut validate, &self.expression.validate.as_deref().cloned());
            let mut checks = self.test_checks(validate.as_ref())?;
            checks.expects_compile_error = validate
                .is_some_and(|it| it.expect_exit.is_none() && it.script.is_none())
                && checks.patterns.iter().any(|it| it.expect && it.expr.contains("error:"));
            (self.origin.name.clone(), checks)
        };
        let mut draft = Draft::new(name, &self.origin, Phase::Build, task, Arc::new(checks));
        (draft.job.needs, draft.job.is_prerequisite) = (needs, is_prerequisite);
        draft.depends_on =
            build.map(|it| full_names(self.folder, &it.depends_on)).unwrap_or_default();
        Ok(draft)
    }

    pub fn skipped(&self, reason: String) -> Draft {
        let task = Task::Decided { state: State::Skipped, reason };
        Draft::new(self.origin.name.clone(), &self.origin, Phase::Run, task, Arc::default())
    }

    /// The checks of the job that a Test Expression is about.
    pub fn test_checks(&self, validate: Option<&Validate>) -> Result<Checks> {
        let attributes = &self.expression.attributes;
        let stays_relative =
            attributes.path_resolution == Some(false) || attributes.copy_output == Some(true);
        let artifact = |(name, path): (&String, &String)| {
            let path = if stays_relative { path.clone() } else { self.in_build(path) };
            (name.clone(), reveal_path(&path))
        };
        let metric = |(name, rule): (&String, &MetricRule)| {
            (name.clone(), MetricRule { key: reveal(&rule.key).into_owned(), ..rule.clone() })
        };
        let run = self.expression.run.as_deref();
        Ok(Checks {
            metrics: self.expression.metric.iter().map(metric).collect(),
            artifacts: self.expression.artifact.iter().map(artifact).collect(),
            retries: run.and_then(|run| run.retries).max(self.overrides.retries).unwrap_or(0),
            repeat: self.overrides.repeat.or(run.and_then(|run| run.repeat)).unwrap_or(1),
            ..self.checks(validate)?
        })
    }

    pub fn checks(&self, validate: Option<&Validate>) -> Result<Checks> {
        let time_limit_s = self.overrides.time_limit_s;
        let Some(validate) = validate else {
            return Ok(Checks { time_limit_s, ..Checks::default() });
        };
        let mut patterns = Vec::new();
        for (label, rule) in &validate.matches {
            let expr =
                rule.expr.as_ref().with_context(|| format!("match `{label}` has no `expr`"))?;
            let (label, expr) = (label.clone(), for_regex(expr));
            patterns.push(Pattern { label, expr, expect: rule.expect.unwrap_or(true) });
        }
        let script = validate.script.as_ref().map(|script| {
            for_shell(
                self.find_in_source(&script.path).unwrap_or_else(|| self.in_build(&script.path)),
            )
        });
        Ok(Checks {
            time_limit_s: validate.time.hard_limit_s().unwrap_or(time_limit_s),
            soft_limit_s: validate.time.soft_limit_s(),
            expect_exit: validate.expect_exit.unwrap_or(0),
            patterns,
            script,
            slowdown: validate.analysis.as_ref().map(|analysis| analysis.rule()),
            expect_failure: validate.expect_failure.clone(),
            ..Checks::default()
        })
    }
}

/// What the entries of a `depends_on` in this folder stand for.
pub(super) fn full_names(folder: &Folder, names: &Option<Words>) -> Vec<String> {
    let full = |name: &String| match name.contains('/') {
        true => reveal(name).into_owned(),
        false => folder.qualify(name),
    };
    Words::of(names).iter().map(full).collect()
}
