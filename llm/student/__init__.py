"""A student's networks, on ONNX Runtime.

Its 8-bit products are twice as fast as OpenVINO's on processors without VNNI instructions, such as AMD's before Zen 4.
"""
