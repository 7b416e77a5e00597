"""Reviews of played boards: double dummy, or of one player on what that player could know."""
