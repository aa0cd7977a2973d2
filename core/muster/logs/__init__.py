"""How a log file becomes turns. Nothing here touches Muster's databases."""
