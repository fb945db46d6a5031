<?php

class Bank
{
    private array $questions = ['q1', 'q2'];

    public function first(int $count): array
    {
        return array_slice($this->questions, $count);
    }

    public function surprise(): int
    {
        $pool = $this->first(2);
        return array_rand($pool);
    }
}
