//! Language models: chat, vision, speaking and embeddings, off the frame thread.
