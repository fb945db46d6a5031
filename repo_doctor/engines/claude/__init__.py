"""The engine that adds a model's judgement to the local engine's leads. Each role's prompt is a file in `prompts`."""
