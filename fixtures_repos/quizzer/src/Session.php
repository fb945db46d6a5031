<?php

class Session
{
    private $scorer;

    public function __construct($scorer = null)
    {
        $this->scorer = $scorer ?? null;
    }

    public function finish(): int
    {
        return $this->scorer->total();
    }
}
