"""The engine. Nothing here imports GNU Radio or PyTorch."""
