"""Runs a model file over scans: OpenVINO on a CPU, torch on CUDA."""
