from redouble.robot.play.results import DeclarerPlan as DeclarerPlan
