<?php

class Invoice
{
    private $lines = [];

    public function addLine(object $line): void
    {
        $this->lines = $line;
    }

    public function lineCount(): int
    {
        return count($this->lines);
    }
}
