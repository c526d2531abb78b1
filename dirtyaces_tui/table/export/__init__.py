"""The story as a file to keep. One walk of it makes blocks, and each format writes those."""
