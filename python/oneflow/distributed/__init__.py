"""Starting jobs: `python -m oneflow.distributed.launch`."""
