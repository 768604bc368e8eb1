//! Gives a main to a program that is tested by function.
