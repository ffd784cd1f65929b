from deskhand.settings import Section


class TaskSettings(Section):
    most_steps: int = 30
    look_seconds: float = 45
