<?php

class TaxTable
{
    private array $rates = [];

    public function define(string $country, float $rate): void
    {
        $this->rates[strtolower($country)] = $rate;
    }

    public function rate(string $country): float
    {
        return $this->rates[$country];
    }
}
