"""SpecStory, which exports other agents' conversations as Markdown."""
