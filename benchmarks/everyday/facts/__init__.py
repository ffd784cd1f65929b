"""Ways to see what an app saved or shows. None of them sends input or asks Deskhand."""

Facts = dict[str, str]
