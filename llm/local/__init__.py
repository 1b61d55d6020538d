"""Small networks that run inside the process, on ONNX Runtime: the zero-shot ones (`model.py`) and students."""
