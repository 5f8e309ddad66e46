"""What students get beside the handout: data, figures and the public checks."""
