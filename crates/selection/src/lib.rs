//! The task of pointing at a cross on a TV.
