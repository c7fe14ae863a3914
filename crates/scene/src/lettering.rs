pub(crate) fn strokes(_: char) -> Option<&'static str> { Some("") }
