"""Tracking, smoothing and segmentation."""
