from redouble.bridge.boards import Vulnerability as Vulnerability
from redouble.bridge.cards import Card as Card
from redouble.bridge.cards import Seat as Seat
from redouble.bridge.cards import Suit as Suit
from redouble.bridge.deals import Deal as Deal
from redouble.bridge.errors import CancelledError as CancelledError
from redouble.bridge.errors import IllegalError as IllegalError
from redouble.bridge.errors import InputError as InputError
from redouble.bridge.errors import MalformedError as MalformedError
from redouble.bridge.errors import RedoubleError as RedoubleError
from redouble.bridge.positions import Position as Position
from redouble.bridge.scoring import Contract as Contract
from redouble.bridge.scoring import Doubling as Doubling
from redouble.bridge.scoring import Strain as Strain
from redouble.bridge.scoring import imps as imps
from redouble.bridge.scoring import matchpoints as matchpoints
from redouble.bridge.tables import TrickTable as TrickTable
from redouble.simulation.solving import solve_each as solve_each
from redouble.simulation.solving import solve_tables as solve_tables
from redouble.solving.par import Par as Par
from redouble.solving.par import ParContract as ParContract
from redouble.solving.par import par as par
from redouble.solving.solver import Solver as Solver

__version__: str
