"""What the host calls. These modules can be imported only inside a component."""
