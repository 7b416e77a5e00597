"""The robot's bidding. A system is data, and one set of rules drives calls, meanings and inference.

| Rules are     | In                                                                        |
|---------------|---------------------------------------------------------------------------|
| written       | systems/*.rules. A new convention is a block of rules there, and no code  |
| read          | rule_files/                                                               |
| matched       | system, by the auction's `patterns` and `facts`; `graph` compiles them    |
| dropped       | changes, where a layer has changed the meaning of a call that they answer |
| chosen        | book                                                                      |
| inferred from | inference/                                                                |
| overruled     | simulation/                                                               |
| checked       | check/                                                                    |

`decisions` bids a hand or a board with all this, and `bidders` takes a seat in a match.
"""
