//! From a microphone or an audio file to timed sentences and their keywords.
