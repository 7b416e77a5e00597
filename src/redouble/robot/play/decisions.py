from redouble.robot.play.results import CardDecision as CardDecision
