//! Merges a profile's group under a Test Expression.

use indexmap::IndexMap;

pub trait Inherit: Clone {
    /// Fills in from `base` whatever `self` leaves unsaid.
    fn inherit(&mut self, base: &Self);
}

impl<T: Inherit> Inherit for Option<T> {
    fn inherit(&mut self, base: &Self) {
        match (self.as_mut(), base) {
            (Some(own), Some(base)) => own.inherit(base),
            (None, base) => self.clone_from(base),
            (Some(_), None) => {}
        }
    }
}

impl<T: Inherit> Inherit for Box<T> {
    fn inherit(&mut self, base: &Self) {
        T::inherit(self, base);
    }
}

impl Inherit for bool {
    fn inherit(&mut self, _: &Self) {}
}

impl Inherit for String {
    fn inherit(&mut self, _: &Self) {}
}

impl<T: Inherit> Inherit for IndexMap<String, T> {
    fn inherit(&mut self, base: &Self) {
        for (name, inherited) in base {
            match self.get_mut(name) {
                Some(own) => own.inherit(inherited),
                None => drop(self.insert(name.clone(), inherited.clone())),
            }
        }
    }
}

/// `whole` fields are taken from one side, `merged` ones key by key. Every field must be listed.
macro_rules! inherit_fields {
    ($type:ident { whole: [$($whole:ident),*], merged: [$($merged:ident),*] }) => {
        impl $crate::suite::Inherit for $type {
            fn inherit(&mut self, base: &Self) {
                let $type { $($whole,)* $($merged,)* } = self;
                $(if $whole.is_none() {
                    $whole.clone_from(&base.$whole);
                })*
                $($crate::suite::Inherit::inherit($merged, &base.$merged);)*
            }
        }
    };
}

pub(super) use inherit_fields;
