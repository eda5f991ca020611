"""The table of pipes, queues and buffers."""
