"""Small models that run inside the process, on OpenVINO. Start at `model.py`."""
