<?php

class Settings
{
    private array $values = ['site' => 'Newsroom'];

    public function number(string $name): int
    {
        return (int) ($this->values[$name] ?? 0);
    }
}
