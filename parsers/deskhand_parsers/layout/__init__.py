"""From detections to elements and regions."""
