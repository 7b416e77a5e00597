from redouble.robot.play.claims import is_hopeless as is_hopeless
