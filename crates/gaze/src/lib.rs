//! Gaze: visual angles, fixations and saccades, selection and validation.
