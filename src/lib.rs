//! Balls that roll without sliding, and cameras that fly along paths.
